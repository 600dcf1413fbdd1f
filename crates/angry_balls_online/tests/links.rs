//! Invitations, games by links, and what the protocol's version stands for.

use angry_balls_online::{protocol::VERSION, *};
use angry_balls_pool::*;

const KINDS: [Kind; 5] =
    [Kind::EightBall, Kind::NineBall, Kind::Snooker, Kind::SixReds, Kind::ThreeCushion];

fn terms(kind: Kind) -> Terms {
    Terms { kind, table: kind.tables()[0], points: 2, ..Terms::default() }
}

#[test]
fn a_servers_address_may_be_typed_in_any_usual_way() {
    let cases = [
        ("example.org", "https://example.org/"),
        (" Example.ORG/pool ", "https://example.org/pool/"),
        ("HTTPS://example.org/pool/index.html?from=mail#scene=pool", "https://example.org/pool/"),
        ("wss://example.org:8443//pool/", "https://example.org:8443/pool/"),
        ("http://example.org", "http://example.org/"),
        ("localhost:8080", "http://localhost:8080/"),
        ("192.168.1.5:8080", "http://192.168.1.5:8080/"),
        ("[::1]:8080", "http://[::1]:8080/"),
    ];
    for (typed, meant) in cases {
        let site = Site::parse(typed).unwrap();
        assert_eq!(site.to_string(), meant);
        assert_eq!(site.is_loopback(), typed.starts_with(['l', '[']));
    }
    for typed in
        ["", "my server", "ftp://example.org", "https://", "me@example.org", &"a".repeat(400)]
    {
        assert!(Site::parse(typed).unwrap_err().contains("is not a server's address"), "{typed}");
    }
}

#[test]
fn an_invitation_survives_a_message_and_a_damaged_one_names_the_cause() {
    let link = "https://example.org/pool/#v=1&room=00112233445566778899";
    let invitation = Invitation::parse(link).unwrap().unwrap();
    assert_eq!(invitation.to_string(), link);
    assert_eq!(
        invitation.socket_address(),
        format!("wss://example.org/pool/rooms/00112233445566778899?protocol={VERSION}")
    );
    let forms = [
        format!("Come and play: {link}. See you!"),
        format!("<{link}>\r\n"),
        format!("({link})"),
        link.replace('&', "&amp;"),
        link.replace('#', "?utm_source=mail#"),
        link.replace('#', "%23").replace('&', "%26").replace('=', "%3D"),
        link.replace("https://", ""),
    ];
    for form in forms {
        assert_eq!(Invitation::parse(&form), Ok(Some(invitation.clone())), "{form}");
    }
    let problem = |link: &str| Invitation::parse(link).unwrap_err();
    assert!(problem(&link[..link.len() - 1]).contains("missing or changed"));
    assert!(problem(&link.replace("v=1", "v=2")).contains("a newer release"));
    assert!(problem(&link[link.find('#').unwrap()..]).contains("server's address"));
    assert_eq!(Invitation::parse("https://example.org/#scene=galton"), Ok(None));
}

#[test]
fn each_game_can_be_played_by_links_that_fit_in_a_message() {
    for kind in KINDS {
        let mut sender = Correspondence::start(&terms(kind), 7).unwrap();
        sender.rename("Ann");
        let (mut other, mut games) = (None, 0);
        while games == 0 && sender.letter.moves < 60 {
            let mut made = Vec::new();
            while sender.may_play() {
                let game = &sender.letter.game;
                let step = match game.standing.winner {
                    Some(_) => Move::NextGame(1),
                    None => Move::Play(decide(Simulator::shared(game.table), game, Level::Hard)),
                };
                games += u32::from(step == Move::NextGame(1));
                made.push(sender.play(step).unwrap());
            }
            let link = format!("https://example.org/pool/#{}", sender.letter.fragment().unwrap());
            assert!(link.len() < 4096, "{}", link.len());
            let receiver = Correspondence::receive(Letter::parse(&link).unwrap().unwrap(), other);
            assert!(receiver.may_play() && receiver.is_reply() && receiver.seat != sender.seat);
            assert_eq!(receiver.letter, sender.letter);
            assert_eq!(receiver.letter.played(), made[made.len().saturating_sub(8)..]);
            other = Some(std::mem::replace(&mut sender, receiver));
        }
        assert!(games > 0 || kind.has_score());
    }
}

#[test]
fn an_old_link_takes_no_shot_back_and_ones_own_link_does_not_change_seats() {
    let mut host =
        Correspondence::start(&Terms { breaker: 1, ..terms(Kind::NineBall) }, 7).unwrap();
    let first = host.letter.clone();
    assert_eq!(Correspondence::receive(first.clone(), Some(host.clone())).seat, 0);
    let mut guest = Correspondence::receive(first.clone(), None);
    let game = &guest.letter.game;
    guest.play(Move::Play(decide(Simulator::shared(game.table), game, Level::Easy))).unwrap();
    assert_eq!(Correspondence::receive(first, Some(guest.clone())), guest);
    host = Correspondence::receive(guest.letter.clone(), Some(host));
    assert_eq!((host.seat, host.letter), (0, guest.letter));
}

#[test]
fn the_sample_link_of_version_1_opens_whole_and_a_damaged_one_names_the_cause() {
    let link = include_str!("../../../tests/data/friends-v1/turn-link.txt");
    let letter = Letter::parse(link).unwrap().unwrap();
    assert_eq!((letter.id, letter.to, &letter.names[0][..]), (7, 1, "Ann"));
    assert_eq!((letter.game.kind, letter.game.shots, letter.played().len()), (Kind::Snooker, 1, 1));
    assert_eq!(letter.game.layout.checksum(), 0xc23a_74b8_13ae_f7fa);

    let problem = |link: &str| Letter::parse(link).unwrap_err();
    assert!(problem(&link[..link.len() - 30]).contains("missing or changed"));
    assert!(problem(&link.replace("v=1", "v=2")).contains("a newer release"));
    assert!(problem(&link.repeat(9)).contains("limit of 8192 bytes"));
    let mut wrong = letter;
    wrong.to = 2;
    assert!(problem(&wrong.fragment().unwrap()).contains("no two players"));
}

/// If this fails, a server and a client of different releases would disagree. Raise both figures together.
#[test]
fn the_protocols_version_covers_the_physics_and_the_rules() {
    let mut all = 0_u64;
    for kind in KINDS {
        let mut game = terms(kind).first_game(3).unwrap();
        for count in 0..40_u8 {
            let Some(&target) = game.targets().first().filter(|_| game.standing.winner.is_none())
            else {
                break;
            };
            let mut shot =
                Shot { ball: game.cue(), speed: 2.0 + f32::from(count % 8), ..Shot::default() };
            shot.tip.x = 0.1 * f32::from(count % 5) - 0.2;
            shot.elevation = 12.0 * f32::from(count % 3);
            let shot = shot.toward(game.layout[target].unwrap() - game.cue_ball());
            game.play(Move::Play(
                game.by_hand(Decision::Shoot { cue_ball: game.cue_ball(), shot }),
            ))
            .unwrap();
            all = all.rotate_left(1) ^ game.checksum();
        }
    }
    assert_eq!((VERSION, all), (1, 1_781_144_945_588_720_154));
}
