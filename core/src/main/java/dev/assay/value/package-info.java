/** Small values that every other package shares. */
@NullMarked
package dev.assay.value;

import org.jspecify.annotations.NullMarked;
