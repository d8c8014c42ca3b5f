// What the page uses of the two libraries that PageScript puts before it.

interface MarkdownToken {
  type: string;
  tag: string;
  nesting: -1 | 0 | 1;
  hidden: boolean;
  markup: string;
  info: string;
  content: string;
  children: MarkdownToken[] | null;
  attrGet(name: string): string | null;
}

declare function markdownit(): { parse(text: string, references: object): MarkdownToken[] };

type PrismToken = string | { type: string; alias?: string | string[]; content: PrismToken | PrismToken[] };

declare const Prism: {
  languages: Record<string, object>;
  tokenize(text: string, grammar: object): PrismToken[];
};
