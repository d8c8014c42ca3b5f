/** Reads and verifies the records of a stored run, and adds those that need no agent. */
@NullMarked
package dev.assay.runs;

import org.jspecify.annotations.NullMarked;
