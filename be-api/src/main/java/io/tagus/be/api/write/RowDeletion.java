package io.tagus.be.api.write;

import io.tagus.be.api.query.Fragment;

/**
 * Rows to delete by identity, for tables whose keys are not unique.
 *
 * @param rows yields each row's TABLET_ID, TSO and LSN. The key files hold (TSO, LSN)
 */
public record RowDeletion(String queryId, String operationId, Fragment rows) {}
