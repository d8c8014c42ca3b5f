/** What Assay asks of git. */
@NullMarked
package dev.assay.git;

import org.jspecify.annotations.NullMarked;
