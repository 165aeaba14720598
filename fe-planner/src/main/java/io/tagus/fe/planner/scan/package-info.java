/** The leaves of a query: scans of tablets, and rows that come from elsewhere. */
package io.tagus.fe.planner.scan;
