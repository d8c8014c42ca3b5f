/** Carries the tasks of a run between its workers, on a Temporal server. */
@NullMarked
package dev.assay.temporal;

import org.jspecify.annotations.NullMarked;
