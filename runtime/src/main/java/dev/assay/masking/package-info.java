/** The one way in which the output of a call reaches the disk: with its secrets masked. */
@NullMarked
package dev.assay.masking;

import org.jspecify.annotations.NullMarked;
