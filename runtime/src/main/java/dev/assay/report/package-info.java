/**
 * The typed result of a run, which every output format renders. Its components are the keys of the
 * JSON result, so they are only ever added to. What was not measured is null.
 */
@NullMarked
package dev.assay.report;

import org.jspecify.annotations.NullMarked;
