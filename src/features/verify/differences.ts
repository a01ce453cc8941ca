// Sets what a client offers from a source against what it offers from the output.
import { OFFER_KINDS, type Offer } from "../../model/offers.ts";
import { byText, uniqueBy } from "../../util/collections.ts";
import type { Difference } from "./types.ts";

/** Says why skillc made a difference on purpose. `offer` is the whole item, of which `names` differ. */
export type Explain = (difference: Difference, offer: Offer) => string | undefined;

/** Without repeats, and in one order whatever the client's. */
export function sortOffers(offers: Offer[]): Offer[] {
  return uniqueBy(offers, ({ kind, names }) => `${kind} ${names.join(" ")}`).sort(
    (a, b) => OFFER_KINDS.indexOf(a.kind) - OFFER_KINDS.indexOf(b.kind) || byText(a.names[0], b.names[0]),
  );
}

function onlyIn(side: Difference["onlyIn"], offers: Offer[], others: Offer[], explain: Explain): Difference[] {
  const known = new Set(others.flatMap(({ kind, names }) => names.map((name) => `${kind} ${name}`)));
  return offers.flatMap((offer) => {
    const names = offer.names.filter((name) => !known.has(`${offer.kind} ${name}`));
    const difference = { kind: offer.kind, names, onlyIn: side };
    return names.length > 0 ? { ...difference, reason: explain(difference, offer) } : [];
  });
}

export function differencesOf(source: Offer[], output: Offer[], explain: Explain): Difference[] {
  return [...onlyIn("source", source, output, explain), ...onlyIn("output", output, source, explain)];
}
