/**
 * Has a model draft cases and propose edits, and tests edits and cuts through the API. It starts at
 * {@link dev.assay.authoring.Authoring}.
 */
@NullMarked
package dev.assay.authoring;

import org.jspecify.annotations.NullMarked;
