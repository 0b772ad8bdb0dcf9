declare module "*.cif" {
  const text: string;
  export default text;
}
