/** Spreads a run over workers that share its store. The queue between them is a plug-in. */
@NullMarked
package dev.assay.dispatch;

import org.jspecify.annotations.NullMarked;
