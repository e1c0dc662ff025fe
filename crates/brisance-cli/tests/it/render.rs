//! `brisance render`

use std::fs::{self, File};
use std::io::BufReader;

use crate::{Project, Run, TWO_EFFECTS};

const SMALL: &str = "--size 96x72 --background 0,0,0";
const WIDTH: usize = 96;

/// Red, green, blue and alpha.
type Picture = Vec<[u8; 4]>;

fn spray() -> Project {
    Project::with(&[("a.fx.toml", TWO_EFFECTS)])
}

/// Lays rows of pixels on a picture. Those that are `None` leave it as it is.
fn paste(
    picture: &mut Picture,
    stride: usize,
    [left, top, width]: [usize; 3],
    pixels: impl Iterator<Item = Option<[u8; 4]>>,
) {
    for (index, pixel) in pixels.enumerate() {
        let place = &mut picture[(top + index / width) * stride + left + index % width];
        *place = pixel.unwrap_or(*place);
    }
}

impl Project {
    /// Each frame as a viewer shows it, with its seconds.
    pub(crate) fn png(&self, path: &str) -> Vec<(Picture, f64)> {
        let file = BufReader::new(File::open(self.path(path)).unwrap());
        let mut reader = png::Decoder::new(file).read_info().unwrap();
        let (count, channels) = (
            reader.info().animation_control.map_or(1, |all| all.num_frames),
            reader.info().bytes_per_pixel(),
        );
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let mut picture = vec![[0; 4]; bytes.len() / channels];
        let frame = |_| {
            let info = reader.next_frame(&mut bytes).unwrap();
            let control = reader.info().frame_control.unwrap_or_default();
            let pixels = bytes[..info.buffer_size()]
                .chunks(channels)
                .map(|p| Some([p[0], p[1], p[2], *p.get(3).unwrap_or(&255)]));
            paste(
                &mut picture,
                reader.info().width as usize,
                [control.x_offset, control.y_offset, info.width].map(|value| value as usize),
                pixels,
            );
            (picture.clone(), f64::from(control.delay_num) / f64::from(control.delay_den))
        };
        (0..count).map(frame).collect()
    }

    pub fn still(&self, path: &str) -> Picture {
        let [(picture, _)] = self.png(path).try_into().unwrap();
        picture
    }

    /// Each frame as a viewer shows it, with its hundredths of a second.
    fn gif(&self, path: &str) -> Vec<(Picture, u16)> {
        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        let decoder = options.read_info(File::open(self.path(path)).unwrap()).unwrap();
        let mut picture = vec![[0; 4]; WIDTH * usize::from(decoder.height())];
        let show = |frame: gif::Frame| {
            let pixels = frame.buffer.as_chunks::<4>().0.iter().map(|pixel| (pixel[3] > 0).then_some(*pixel));
            paste(&mut picture, WIDTH, [frame.left, frame.top, frame.width].map(usize::from), pixels);
            let shown = picture.clone();
            if frame.dispose == gif::DisposalMethod::Background {
                picture.fill([0; 4]);
            }
            (shown, frame.delay)
        };
        decoder.into_iter().map(Result::unwrap).map(show).collect()
    }
}

impl Run {
    fn pins(&self) -> &str {
        self.err.lines().find_map(|line| line.split_once("to pin this shot: ")).unwrap().1
    }

    fn pinned(&self, option: &str) -> f64 {
        self.pins().split(' ').skip_while(|word| *word != option).nth(1).unwrap().parse().unwrap()
    }
}

#[test]
fn the_printed_options_give_the_same_file_on_any_threads() {
    let project = spray();
    for (name, options) in [("png", ""), ("gif", "--view top"), ("apng", "--ortho --fps 5")] {
        let first = project.run(&format!("render explosion --size 96x72 {options} -o first.{name}"), 0);
        let options = options.replace("--view top", "");
        let again = format!(
            "render explosion --size 96x72 {options} {} --threads 3 --simd baseline -o again.{name}",
            first.pins()
        );
        assert_eq!(project.run(&again, 0).pins(), first.pins());
        let [first, again] =
            ["first", "again"].map(|file| fs::read(project.path(&format!("{file}.{name}"))).unwrap());
        assert!(first == again, "{name}");
    }
}

#[test]
fn a_given_camera_is_obeyed() {
    let project =
        Project::with(&[("a.fx.toml", "format = 1\n[a.layers.a]\nspawn.burst = 1\nsize = 2\nsprite = {}")]);
    // At a distance of 4 and 90 degrees, 72 pixels span 8 units.
    project.run(
        &format!("render a.fx.toml {SMALL} --camera -1,0,4 --look-at -1,0,0 --fov 90 --at 0.5 -o a.png"),
        0,
    );
    for (index, pixel) in project.still("a.png").into_iter().enumerate() {
        assert_eq!(pixel[0] > 0, (48..66).contains(&(index % WIDTH)) && (27..45).contains(&(index / WIDTH)));
    }
}

#[test]
fn all_formats_show_the_same_frames_at_the_same_times() {
    let project = spray();
    let shot = format!("render explosion {SMALL} --camera 0,6,22 --look-at 0,4,0");
    for output in ["a.apng", "a.png", "a.GIF", "frames/f%03d.png", "frames/##.png"] {
        project.run(&format!("{shot} --start 0.2 --duration 0.5 --fps 30 -o {output}"), 0);
    }
    project.run(&format!("{shot} --at 0.3 -o still.png"), 0);
    let (apng, gif) = (project.png("a.apng"), project.gif("a.GIF"));
    assert!(apng == project.png("a.png") && apng[3].0 == project.still("still.png"));
    assert_eq!((apng.len(), gif.len(), fs::read_dir(project.path("frames")).unwrap().count()), (15, 15, 30));
    assert_eq!(gif.iter().map(|(_, delay)| delay).sum::<u16>(), 50);
    for (index, ((exact, seconds), (dithered, _))) in apng.iter().zip(&gif).enumerate() {
        assert_eq!(*seconds, 1.0 / 30.0);
        assert!(*exact == project.still(&format!("frames/f{index:03}.png")));
        assert!(*exact == project.still(&format!("frames/{index:02}.png")));
        let errors = exact
            .as_flattened()
            .iter()
            .zip(dithered.as_flattened())
            .map(|(a, b)| usize::from(a.abs_diff(*b)));
        assert!(errors.sum::<usize>() < exact.len() * 3 * 2, "frame {index} is off by 2 on average");
    }
}

#[test]
fn the_longest_and_slowest_animation_keeps_its_time() {
    let project = Project::with(&[(
        "a.fx.toml",
        "format = 1\n[a]\ntick = 0.5\nlayers.a = { spawn.rate = 2, sprite = {} }",
    )]);
    for output in ["a.gif", "a.apng"] {
        project.run(&format!("render a.fx.toml --size 96x2 --duration 3600 --fps 0.02 -o {output}"), 0);
    }
    assert_eq!(project.gif("a.gif").iter().map(|(_, delay)| u32::from(*delay)).sum::<u32>(), 360_000);
    assert_eq!(project.png("a.apng").iter().map(|(_, seconds)| seconds).sum::<f64>(), 3600.0);
}

#[test]
fn what_stands_still_in_a_gif_does_not_flicker() {
    let text = "format = 1
        [a.layers.still]
        spawn.burst = 1
        lifetime = 9
        offset = [-1, 0, 0]
        size = 2
        sprite.texture = 'builtin:fire'
        [a.layers.changing]
        spawn.rate = 30
        offset = [1, 0, 0]
        color = 'rand([0, 0, 0], [1, 1, 1])'
        sprite.texture = 'builtin:smoke'";
    let project = Project::with(&[("a.fx.toml", text)]);
    for background in ["0.2,0.4,0.4", "none"] {
        let shot = "--size 96x72 --camera 0,0,4 --look-at 0,0,0 --start 0.1 --duration 1";
        project.run(&format!("render a.fx.toml {shot} --background {background} -o a.gif"), 0);
        let frames = project.gif("a.gif");
        let left = |picture: &Picture| {
            picture.chunks(WIDTH).flat_map(|row| row[..WIDTH / 2].to_vec()).collect::<Vec<_>>()
        };
        assert!(
            frames.windows(2).all(|pair| left(&pair[0].0) == left(&pair[1].0)) && frames[0].0 != frames[9].0
        );
        assert_eq!(frames[9].0[0], if background == "none" { [0; 4] } else { [51, 102, 102, 255] });
    }
}

#[test]
fn awkward_effects_fill_the_picture() {
    let ball = "spawn.burst = 200\nshape.sphere = 1\nsize = 0.4\nsprite = {}";
    let sheet = |axis: &str, up: &str| {
        format!(
            "spawn.burst = 1\nsprite = {{ facing = 'across', axis = {axis}, up = {up}, passes = [{{ cull = 'back' }}] }}"
        )
    };
    for layers in [
        ball.to_owned(),
        "spawn.burst = 200\nshape.sphere = 1e-3\nsize = 4e-4\nsprite = {}".into(),
        "spawn.burst = 200\nshape.sphere = 1e4\noffset = [-9e4, 5e4, 0]\nsize = 4e3\nsprite = {}".into(),
        format!("{ball}\noffset = 'index < 2 ? [500, 900, 0] : [0, 0, 0]'"),
        format!(
            "{ball}\n[a.layers.unseen]\nspawn.burst = 900\nshape.sphere = 900\ncolor = [1, 1, 1, 0]\nsprite = {{}}"
        ),
        format!("{ball}\nspawn.delay = 40"),
        "spawn.rate = 80\nspeed = 3\ndirection = [0, 0, 1]\nsize = 0.5\nsprite = {}".into(),
        sheet("[0, 1, 0]", "[0, 0, 1]"),
        sheet("[0, -1, 0]", "[0, 0, 1]"),
        sheet("[1, 0, 0]", "[0, 1, 0]"),
        sheet("[-1, 0, 0]", "[0, 1, 0]"),
        sheet("[0, 0, -1]", "[0, 1, 0]"),
    ] {
        let project = Project::with(&[("a.fx.toml", &format!("format = 1\n[a.layers.a]\n{layers}"))]);
        project.run(&format!("render a.fx.toml {SMALL} -o a.png"), 0);
        let picture = project.still("a.png");
        let lit = picture.iter().filter(|pixel| pixel[0] > 100).count();
        let is_edge =
            |index: usize| [0, WIDTH - 1].contains(&(index % WIDTH)) || [0, 71].contains(&(index / WIDTH));
        let cut =
            picture.iter().enumerate().filter(|(index, pixel)| is_edge(*index) && pixel[0] > 100).count();
        assert!(lit > picture.len() / 8 && cut == 0, "{lit} lit and {cut} on the edge, of\n{layers}");
    }
}

#[test]
fn a_fine_mist_is_shown_from_close_by() {
    let text = "format = 1\n[a.layers.a]\nspawn.burst = 3000\nshape.sphere = 600\nsprite = {}";
    let project = Project::with(&[("a.fx.toml", text)]);
    let [whole, chosen] = ["--camera 0,0,1600 --look-at 0,0,0", ""].map(|camera| {
        project.run(&format!("render a.fx.toml {SMALL} {camera} -o a.png"), 0);
        project.still("a.png").iter().map(|pixel| pixel[0]).max().unwrap()
    });
    assert!(chosen / 2 > whole, "the brightest pixel is {chosen}, against {whole} with all in view");
}

#[test]
fn smoke_of_the_backgrounds_colour_gets_another() {
    let text = "format = 1\n[a.layers.a]\nspawn.burst = 1\ncolor = '#2a2e38'\nsprite = {}";
    let project = Project::with(&[("a.fx.toml", text)]);
    let first = project.run("render a.fx.toml --size 96x72 -o a.png", 0);
    project.run(&format!("render a.fx.toml --size 96x72 {} -o b.png", first.pins()), 0);
    let picture = project.still("a.png");
    assert!(picture[0][0] > 120 && picture[36 * WIDTH + 48][0] == 0x2a && picture == project.still("b.png"));
}

#[test]
fn a_blank_picture_is_pointed_out() {
    spray().run("render a.fx.toml -e dots --size 8x8 --at 6 -o a.png", 0).says("all one colour");
}

#[test]
fn the_span_shown_follows_the_effect() {
    for (layer, start, duration) in [
        ("spawn.burst = 1\nlifetime = 2", 0.0..=0.0, 1.95..=2.1),
        ("spawn.burst = 1\nlifetime = 8\ncolor = '[1, 1, 1, age < 2]'", 0.0..=0.0, 1.95..=2.3),
        ("spawn = { burst = 1, delay = 7 }", 6.9..=7.0, 0.95..=1.15),
        ("spawn.rate = 20\nlifetime = 5", 4.0..=5.5, 3.0..=3.0),
        ("spawn = { burst = 9, pause = 2 }", 0.0..=0.0, 6.0..=6.0),
        ("spawn.burst = 0", 0.0..=0.0, 1.0..=1.0),
    ] {
        let project =
            Project::with(&[("a.fx.toml", &format!("format = 1\n[a.layers.a]\nsprite = {{}}\n{layer}"))]);
        let run = project.run("render a.fx.toml --size 8x8 -o a.gif", 0);
        assert!(
            start.contains(&run.pinned("--start")) && duration.contains(&run.pinned("--duration")),
            "{layer}: {}",
            run.pins()
        );
    }
}

#[test]
fn impossible_requests_are_usage_errors_that_write_nothing() {
    let project = spray();
    for (options, cause) in [
        ("-o new/a.jpg", "end it in .png"),
        ("-o new/a.png --size 0x10", "from 1 to 16384"),
        ("-o new/a.png --size 16000x16000", "limit"),
        ("-o new/a.png --size big", "1280x720"),
        ("-o new/a.png --at 1e9", "3600 seconds"),
        ("-o new/a.png --at -1", "from 0 up"),
        ("-o new/a.png --at nan", "from 0 up"),
        ("-o new/a.gif --duration 0", "above 0"),
        ("-o new/a.gif --fps 60", ".apng"),
        ("-o new/a.apng --fps 0", "frame rate"),
        ("-o new/a.apng --fps 1000 --duration 3000", "100000"),
        ("-o new/a.apng --size 8000x8000 --duration 100", "in all"),
        ("-o new/a.png --camera 1,1,1 --look-at 1,1,1", "looks at"),
        ("-o new/a.png --camera inf,0,0", "coordinates"),
        ("-o new/a.png --fov 180", "field of view"),
        ("-o new/a.png --background 255,0,0", "from 0 to 1"),
    ] {
        project.run(&format!("render a.fx.toml -e spray {options}"), 2).says(cause);
        assert!(!project.path("new").exists(), "{options}");
    }
}

#[test]
fn a_failure_halfway_leaves_existing_output_as_it_was() {
    let text = "format = 1\n[a.layers.a]\nspawn = { burst = 200000, delay = 0.15 }\nsize = 99\nsprite = {}";
    let project = Project::with(&[("a.fx.toml", text), ("out/a.apng", "old"), ("out/0.png", "old")]);
    for output in ["out/a.apng", "out/%d.png"] {
        let shot = "--camera 0,0,1 --look-at 0,0,0 --duration 1 --fps 10";
        project.run(&format!("render a.fx.toml {shot} -o {output}"), 1).says("move the camera back");
    }
    let files =
        fs::read_dir(project.path("out")).unwrap().map(|entry| fs::read(entry.unwrap().path()).unwrap());
    assert_eq!(files.collect::<Vec<_>>(), [b"old"; 2]);
}

#[test]
fn input_with_errors_replaces_no_output() {
    let project = spray();
    project.put("b.fx.toml", "format = 1\n[bad.layers.a]\nspawn = { brust = 1 }\n");
    let render = |output: &str| project.run(&format!("render . --all --size 8x8 --duration 0.1 {output}"), 1);
    for (output, kept) in
        [("-o k.gif", "k.gif"), ("-o f/%d.png", "f/2.png"), ("-o new.gif --audio k.wav", "k.wav")]
    {
        project.put(kept, "keep");
        render(output).says("nothing was written").says("exists");
        assert_eq!(fs::read(project.path(kept)).unwrap(), b"keep");
    }
    assert!(!project.path("f/0.png").exists() && !project.path("new.gif").exists());
    render("-o new.gif").says("only what can be played");
    assert!(project.path("new.gif").exists());
}

#[test]
fn an_effect_with_nothing_to_draw_says_what_it_has() {
    let recoil = "datablock ExplosionData(Recoil) { shakeCamera = true; camShakeAmp = \"1 1 1\"; };";
    let run = Project::with(&[("recoil.cs", recoil)]).run("render recoil.cs --size 8x8 -o a.png", 0);
    assert!(!run.says("nothing to draw").says("only a camera shake").err.contains("stats"));
}

#[test]
fn later_frames_of_an_older_sequence_are_kept_and_mentioned() {
    let project = spray();
    let render = |seconds: u32| {
        project.run(
            &format!("render a.fx.toml -e dots --size 8x8 --fps 2 --duration {seconds} -o f/%02d.png"),
            0,
        )
    };
    project.put("f/7.png", "of another pattern");
    assert!(!render(2).err.contains("older"));
    render(1).says("2 later frames").says("02.png");
    assert!(project.path("f/03.png").exists());
}

#[test]
fn without_a_gpu_the_gpu_backend_says_so_and_writes_nothing() {
    let project = Project::with(&[]);
    let mut command = project.command("render fire --at 1 --backend gpu -o fire.png");
    let run = crate::Run::from(command.env("WGPU_BACKEND", "noop").output().unwrap());
    assert_eq!(run.status, 1, "{}", run.err);
    assert!(run.err.contains("no GPU can be used") && run.err.contains("--backend cpu"), "{}", run.err);
    assert!(!project.path("fire.png").exists());
}
