/** Other tools' case files. */
@NullMarked
package dev.assay.compat;

import org.jspecify.annotations.NullMarked;
