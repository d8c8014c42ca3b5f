/**
 * Turns an experiment into a plan, finds mistakes before anything is spent, and looks for attempts
 * to reuse.
 */
@NullMarked
package dev.assay.planning;

import org.jspecify.annotations.NullMarked;
