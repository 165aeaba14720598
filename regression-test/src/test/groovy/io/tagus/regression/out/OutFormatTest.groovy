package io.tagus.regression.out

import org.junit.jupiter.api.Test

class OutFormatTest {
    @Test
    void onlyTheLastBlankLineEndsABlock() {
        List<Block> blocks = OutFormat.parse('-- about\n\n-- !a --\n\nx\n\n\n-- note\n-- !b --\n\n-- !c --\r\n1\t\r\n')

        assert blocks*.tag == ['a', 'b', 'c']
        assert blocks*.rows == [[[''], ['x'], ['']], [], [['1', '']]]
    }

    @Test
    void readsBothSpellingsOfATabAndKeepsUnknownEscapes() {
        assert OutFormat.parseRow('a\\tb\ta\\\tb\t\\N\t\\\\N\t\\d\t') == ['a\tb', 'a\tb', null, '\\N', '\\d', '']
    }

    @Test
    void anyRowsRoundTrip() {
        Random random = new Random(1)
        List<String> pieces = ['\\', 'N', 'n', '\t', '\n', '\r', '-- ', '!t --', ' ', '"', 'ç', '$']
        Closure<String> cell = {
            random.nextInt(8) == 0 ? null : pieces.shuffled(random).take(random.nextInt(4)).join('')
        }

        500.times {
            int width = 1 + random.nextInt(3)
            List<List<String>> rows = (0..<random.nextInt(4)).collect { (1..width).collect(cell) }
            assert OutFormat.parse(OutFormat.format([new Block('t', rows)] * 2))*.rows == [rows] * 2
        }
    }
}
