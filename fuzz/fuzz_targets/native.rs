//! Native files, with a second after the separator; and the input as one expression.

#![no_main]

use brisance_effect::Expression;
use brisance_formats::Options;
use brisance_fuzz::{IMAGE, halves, read};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let Ok(Ok(expression)) = str::from_utf8(input).map(Expression::parse) {
        let printed = expression.term().to_string();
        assert_eq!(Expression::parse(&printed).as_ref(), Ok(&expression), "printed as {printed}");
        let file =
            format!("format = 1\na.layers.a = {{ spawn.burst = 1, size = '''{printed}''', sprite = {{}} }}");
        read("native", Options::default(), &[("a.fx.toml", file.as_bytes())], &[]);
    } else {
        let (file, other) = halves(input);
        read("native", Options::default(), &[("a.fx.toml", file)], &[("b.fx.toml", other), ("a.png", IMAGE)]);
    }
});
