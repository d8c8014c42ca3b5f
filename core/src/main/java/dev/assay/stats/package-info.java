/** Intervals and the decisions that follow from them. Numbers only. */
@NullMarked
package dev.assay.stats;

import org.jspecify.annotations.NullMarked;
