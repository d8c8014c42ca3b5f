/** Commands that are run on a copy of an agent's final workspace. */
@NullMarked
package dev.assay.probe;

import org.jspecify.annotations.NullMarked;
