/** The file after the colon, bundled for a browser by scripts/bundle.js. */
declare module "browser:*" {
  const text: string;
  export default text;
}
