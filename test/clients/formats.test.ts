// Sources in each client's own format.
import { FORMAT_CASES } from "../conformance/formats.ts";
import { compareWithSource, PLACES } from "./compare.ts";

compareWithSource(FORMAT_CASES, PLACES, "../snapshots/formats.txt");
