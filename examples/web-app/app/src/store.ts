export interface Errand {
  title: string;
  done: boolean;
}

export const errands: Errand[] = [
  { title: "Buy rope", done: true },
  { title: "Mend the sail", done: false },
];
