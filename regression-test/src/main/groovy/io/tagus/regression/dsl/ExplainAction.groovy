package io.tagus.regression.dsl

import static org.junit.jupiter.api.Assertions.assertNotNull
import static org.junit.jupiter.api.Assertions.assertTrue

import groovy.transform.CompileStatic
import io.tagus.regression.jdbc.Answer
import java.util.function.Consumer

/** The words of an {@code explain { ... }} block: one statement, and what its plan must say. */
@CompileStatic
class ExplainAction {
    Closure customCheck
    private final List<Consumer<String>> planChecks = []
    private String explainedStatement
    private boolean verbosePlan

    void sql(String statement) {
        explainedStatement = statement
    }

    void verbose(boolean on = true) {
        verbosePlan = on
    }

    void contains(String text) {
        require("contain '${text}'") { String plan -> plan.contains(text) }
    }

    void notContains(String text) {
        require("not contain '${text}'") { String plan -> !plan.contains(text) }
    }

    void multiContains(String text, int times) {
        require("contain '${text}' ${times} times") { String plan -> plan.count(text) == times }
    }

    /** Gets the plan's text. Fails by returning false or by throwing. */
    void check(Closure check) {
        customCheck = check
    }

    void run(Closure<Answer> server, Closure check) {
        assertNotNull(explainedStatement, 'An explain block needs sql')
        if (check != null) {
            require('pass its check') { String plan -> Boolean.FALSE != check.call(plan) }
        }
        Answer answer = server.call("EXPLAIN ${verbosePlan ? 'VERBOSE ' : ''}${explainedStatement}".toString())
        String plan = answer.rows.collect { it[0] }.join('\n')
        planChecks*.accept(plan)
    }

    private void require(String claim, Closure<Boolean> holds) {
        Consumer<String> planCheck = (String plan) ->
                assertTrue(holds.call(plan), "The plan of ${explainedStatement.trim()} should ${claim}:\n${plan}\n")
        planChecks.add(planCheck)
    }
}
