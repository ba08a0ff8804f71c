/** The address of a script that the build has bundled apart. */
declare module "*?worker&url" {
  const address: string;
  export default address;
}
