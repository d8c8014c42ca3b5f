export interface Errand {
  title: string;
  done: boolean;
}

export const errands: Errand[] = [];
