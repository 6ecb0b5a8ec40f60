/** `web/build/page.js` loads these as text. */
declare module "*.css" {
  const text: string;
  export default text;
}
