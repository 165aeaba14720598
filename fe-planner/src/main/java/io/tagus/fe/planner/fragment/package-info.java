/** Chooses the backends that run a query, and cuts it into a fragment for each. */
package io.tagus.fe.planner.fragment;
