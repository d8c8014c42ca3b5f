/** Versioned JSON for everything that is saved. */
@NullMarked
package dev.assay.format;

import org.jspecify.annotations.NullMarked;
