package dev.assay.render;

/** Something to show at a terminal. */
public interface Text {
  /** Whole lines, the last of them ended too. */
  String text(Style style);
}
