/**
 * Drafting cases, and proposing, cutting and applying edits to guidance. It calls no model itself.
 */
@NullMarked
package dev.assay.author;

import org.jspecify.annotations.NullMarked;
