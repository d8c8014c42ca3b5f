/** Makes plans and carries them out: scheduling, retries, judging and resuming. */
@NullMarked
package dev.assay.engine;

import org.jspecify.annotations.NullMarked;
