/** Checks: pure functions of recorded evidence. */
@NullMarked
package dev.assay.check;

import org.jspecify.annotations.NullMarked;
