/**
 * A loader for pages such as runs/[id]. Next exports only the addresses that it is given, so each page gets one with
 * a placeholder, which cli/console-pages.ts fills in for each request. The page is wrapped, because Next ignores
 * `generateStaticParams` beside a client component.
 */
module.exports = function withPlaceholderParams(source) {
  if (this.resourceQuery) return source;
  const route = this.resourcePath.slice(this.rootContext.length);
  const params = Object.fromEntries([...route.matchAll(/\[(\w+)\]/g)].map(([, name]) => [name, `__param_${name}__`]));
  return `
    import Page from "./page.tsx?original";
    export * from "./page.tsx?original";
    export const generateStaticParams = () => [${JSON.stringify(params)}];
    export default function PageWithParams({ params }) {
      return <Page params={params} />;
    }`;
};
