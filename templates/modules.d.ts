// Both kinds of import are provided by tools/plugins.ts.
declare module "*.hbs" {
  const render: (context: object) => string;
  export default render;
}

declare module "*?bundle" {
  const script: string;
  export default script;
}
