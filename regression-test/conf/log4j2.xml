<?xml version="1.0" encoding="UTF-8"?>
<!-- What suites write to `logger`. REGRESSION_LOG=debug adds every statement. -->
<Configuration status="warn">
  <Appenders>
    <Console name="console" target="SYSTEM_ERR">
      <PatternLayout pattern="%d{HH:mm:ss.SSS} %-5level %c{1}: %msg%n"/>
    </Console>
  </Appenders>
  <Loggers>
    <Root level="${env:REGRESSION_LOG:-info}">
      <AppenderRef ref="console"/>
    </Root>
  </Loggers>
</Configuration>
