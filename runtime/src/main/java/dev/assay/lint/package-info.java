/** Finds what is wrong with a skill or a suite, without running anything. */
@NullMarked
package dev.assay.lint;

import org.jspecify.annotations.NullMarked;
