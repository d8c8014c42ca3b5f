/** The report on loopback: reviewing it, and sharing a copy. */
@NullMarked
package dev.assay.review;

import org.jspecify.annotations.NullMarked;
