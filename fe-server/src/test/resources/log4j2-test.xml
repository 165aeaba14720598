<?xml version="1.0" encoding="UTF-8"?>
<Configuration>
  <Appenders>
    <Console name="console" target="SYSTEM_ERR">
      <PatternLayout pattern="%-5level [%thread] %logger{1} %message%n"/>
    </Console>
  </Appenders>
  <Loggers>
    <Logger name="org.apache.calcite" level="off"/>
    <Root level="warn">
      <AppenderRef ref="console"/>
    </Root>
  </Loggers>
</Configuration>
