/**
 * Assay as a library. It starts at {@link dev.assay.api.Assay}, and docs/api.md introduces it. It
 * takes the locks on runs, and keeps the history and the saved page up to date.
 */
@NullMarked
package dev.assay.api;

import org.jspecify.annotations.NullMarked;
