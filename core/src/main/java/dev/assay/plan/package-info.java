/** What a run will do, fixed before any result exists. */
@NullMarked
package dev.assay.plan;

import org.jspecify.annotations.NullMarked;
