/** The build inlines a template as its text. */
declare module "*.njk" {
  const source: string;
  export default source;
}
