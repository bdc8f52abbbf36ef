// The build inlines these as their text.

declare module "*.css" {
  const source: string;
  export default source;
}

declare module "*.html" {
  const source: string;
  export default source;
}
