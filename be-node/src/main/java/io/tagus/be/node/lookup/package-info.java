/** The lookup cache: disposable copies of files in small pages, in which a row is found by its key. */
@NullMarked
package io.tagus.be.node.lookup;

import org.jspecify.annotations.NullMarked;
