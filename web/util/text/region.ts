/** Returns the unindented lines between `// #region name` and `// #endregion`, if the source has them. */
export function findRegion(source: string, name: string): string | undefined {
  const match = new RegExp(`^( *)// #region ${name}\\n([^]*?)\\n *// #endregion`, "m").exec(source);
  return match?.[2].replace(new RegExp(`^${match[1]}`, "gm"), "");
}
