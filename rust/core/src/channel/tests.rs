use super::frame::Sequence;
use super::*;
use crate::suite::Suite;
use crate::testing::{random_list, run_against, run_pair};
use crate::{Code, Fields};

/// A link, and a writer of the peer's frames, which has already opened.
fn opened(window: usize) -> (Link, impl FnMut(Kind, &[u8]) -> Vec<u8>) {
    let (mut link, mut sequence) = (Link::new(window), Sequence::default());
    let mut frame = move |kind, payload: &[u8]| {
        let mut bytes = Vec::new();
        sequence.write(kind, payload, &mut bytes);
        bytes
    };
    link.open(&Fields::default());
    link.feed(&frame(Kind::Open, &[]));
    (link, frame)
}

fn ending(link: &Link) -> Option<Code> {
    link.ending.as_ref().map(|error| error.code)
}

#[test]
fn messages_of_any_length_pass_through_a_window_of_one_frame() {
    let messages = [0, 1, MAX_FRAME - 1, MAX_FRAME, MAX_FRAME + 1, 5 * MAX_FRAME, 7]
        .map(|n| random_list::<u8>(1, n));
    let send = async |run: &mut crate::context::Context| {
        for message in &messages {
            run.channel.send(message).await;
        }
        run.channel.close(&[0; 32]).await
    };
    let outcomes = run_pair(Suite::Aes, 1, send, async |run| {
        for message in &messages {
            assert_eq!(&run.channel.receive(message.len()).await?, message);
        }
        run.channel.close(&[0; 32]).await
    });
    assert_eq!(outcomes, (Ok(()), Ok(())));
}

#[test]
fn a_peer_cannot_send_past_the_window() {
    for (length, fitting) in [(MAX_FRAME, 4), (1, 4 * MAX_FRAME / 1024)] {
        let (mut link, mut frame) = opened(4 * MAX_FRAME);
        (0..fitting).for_each(|_| _ = link.feed(&frame(Kind::Data, &vec![0; length])));
        assert_eq!(ending(&link), None);
        link.feed(&frame(Kind::Data, &vec![0; length]));
        assert_eq!(ending(&link), Some(Code::PeerMisbehaved));
    }
}

#[test]
fn we_send_nothing_without_credit() {
    let (mut link, mut frame) = opened(0);
    assert!(link.try_send(Kind::Data, &[0; MAX_FRAME]).is_some());
    assert!(link.try_send(Kind::Data, &[0]).is_none());
    link.feed(&frame(Kind::Credit, &1024u32.to_le_bytes()));
    assert!(link.try_send(Kind::Data, &[0]).is_some());
}

#[test]
fn any_flipped_bit_of_a_frame_is_caught_by_its_end() {
    for bit in 0..8 * frame::framed_length(20) {
        let (mut link, mut frame) = opened(0);
        let mut bytes = frame(Kind::Data, &[3; 20]);
        bytes[bit / 8] ^= 1 << (bit % 8);
        link.feed(&bytes);
        assert_eq!(
            (ending(&link), link.peek().is_none()),
            (Some(Code::PeerMisbehaved), true),
            "bit {bit}"
        );
    }
}

#[test]
fn a_lost_or_repeated_frame_is_caught() {
    for order in [[0, 2], [0, 0]] {
        let (mut link, mut frame) = opened(0);
        let frames = [0; 3].map(|_| frame(Kind::Data, b"the same"));
        order.iter().for_each(|&index| _ = link.feed(&frames[index]));
        assert_eq!(ending(&link), Some(Code::PeerMisbehaved));
    }
}

#[test]
fn an_overlong_frame_is_refused_at_its_header() {
    let (mut link, mut frame) = opened(0);
    link.feed(&frame(Kind::Data, &vec![0; MAX_FRAME + 1])[..12]);
    assert_eq!(ending(&link), Some(Code::PeerMisbehaved));
}

#[test]
fn a_message_of_another_length_is_refused() {
    let received = run_against(
        Suite::Aes,
        1,
        async |run| run.channel.receive(5).await,
        async |run| run.channel.send(b"four").await,
    );
    assert_eq!(received.unwrap_err().code, Code::PeerMisbehaved);
}

#[test]
fn closing_digests_depend_on_the_seed() {
    let (a, b) = run_pair(
        Suite::Aes,
        1,
        async |run| run.channel.close(&[1; 32]).await,
        async |run| run.channel.close(&[2; 32]).await,
    );
    assert_eq!([a.unwrap_err().code, b.unwrap_err().code], [Code::PeerMisbehaved; 2]);
}
