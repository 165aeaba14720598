package io.tagus.fe.planner.delta;

import java.util.List;
import org.apache.calcite.rel.core.Project;

/** A projection changes by the projected changes of its input, which keep their identity, state and weight. */
final class ProjectRule {
    private ProjectRule() {}

    static Delta apply(Project project, Deltas deltas) {
        Deltas.checkRowByRow(project.getProjects());
        ScanRule.checkNoRowFacts(project.getInput(), project.getProjects());
        Delta input = deltas.of(project.getInput());
        return input.with(Rows.project(
                input.rel(),
                List.of(project.getProjects(), input.identityFields(), input.stateFields(), List.of(input.weight()))));
    }
}
