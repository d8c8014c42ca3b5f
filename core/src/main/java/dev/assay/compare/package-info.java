/** From a run's records to scores, comparisons and the gate. */
@NullMarked
package dev.assay.compare;

import org.jspecify.annotations.NullMarked;
