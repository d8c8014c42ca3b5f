/** Snapshots of inputs, fresh copies of them, and what an agent changed there. */
@NullMarked
package dev.assay.workspace;

import org.jspecify.annotations.NullMarked;
