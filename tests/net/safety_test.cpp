// What a server and a client make of a peer that lacks the key, or breaks the rules.
#include "core/text.hpp"
#include "net/chunk_patch.hpp"
#include "net/party.hpp"
#include "store/chunk_codec.hpp"

namespace karst {
namespace {

using testing::Not;
using Kind = Transport::Event::Kind;

/// A client that says just what the test tells it to.
class Puppet {
public:
    explicit Puppet(const Invite& invite)
        : link(transport_.connect(invite.address)), invite_(invite) {
        until([&] { return is_connected_; });
    }

    void join() {
        const ClientHandshake handshake(invite_, {});
        link->send_greeting(greeting = handshake.greeting());
        until([&] { return !packets.empty(); });
        const Cipher cipher = handshake.finish(packets.at(0));
        link->secure(cipher, limits::source_bytes);
        const Identity identity(random_key());
        join_message =
            to_bytes(Join{"puppet", identity.public_key(), identity.sign(cipher.transcript())});
        link->send(join_message);
        until([&] { return packets.size() > 1; });
    }
    void until(const std::function<bool()>& done) {
        EXPECT_TRUE(eventually([&] {
            link->flush();
            transport_.service([&](const Transport::Event& event) {
                is_connected_ = true;
                if (event.kind == Kind::packet) packets.emplace_back(event.bytes);
            });
            return done();
        }));
    }
    void until_dropped() {
        until([&] { return !link->is_open(); });
    }

private:
    EnetTransport transport_;

public:
    LinkRef link;
    std::vector<std::string> packets;
    std::string greeting, join_message;

private:
    Invite invite_;
    bool is_connected_ = false;
};

const KeyPair& host_keys() {
    static const KeyPair keys = KeyPair::fresh();
    return keys;
}

/// What a client says of a server that answers its greeting with `reply`.
std::string verdict_on(
    const std::function<void(Link&, std::string_view greeting, const Key&)>& reply) {
    EnetTransport transport(Address::loopback(), 1);
    const Invite invite{{"127.0.0.1", transport.port()}, random_key(), host_keys().public_key};
    ThreadPool jobs(1);
    auto verdict =
        std::async([&] { return failure_of([&] { Client(invite, jobs, {.view = 1}); }); });
    while (!is_ready(verdict)) {
        transport.service([&](const Transport::Event& event) {
            if (event.kind == Kind::packet && !event.link->cipher())
                reply(*event.link, event.bytes, invite.key);
        });
        transport.wait(0.005);
    }
    return verdict.get();
}

std::string verdict_on_messages(const std::vector<ToClient>& messages) {
    return verdict_on([&](Link& link, std::string_view greeting, const Key& key) {
        const Admission admission = answer_handshake(greeting, host_keys(), std::span(&key, 1));
        link.send_greeting(admission.reply);
        link.secure(admission.cipher.value(), limits::request_bytes);
        for (const ToClient& message : messages) link.send(to_bytes(message));
        link.flush();
    });
}

TEST(Safety, NothingCanBeOverheardAndNothingReplayed) {
    Party party("# the-secret-recipe\n" + stone_where("-y"));
    const Relay relay(party.server->invite(), {});
    Client(relay.invite(), party.jobs, {.name = "the-secret-name"})
        .tell(Chat{"the-secret-word"}, Answer::confirmed);
    EXPECT_GT(relay.overheard().size(), 500);
    EXPECT_THAT(relay.overheard(),
                AllOf(Not(HasSubstr("the-secret")),
                      Not(HasSubstr(std::string(bytes_of(relay.invite().key))))));

    Puppet first(party.server->invite()), mimic(party.server->invite());
    first.join();
    mimic.link->send_greeting(first.greeting);
    mimic.link->send_greeting(
        first.link->cipher().value().seal(encode(first.join_message), Link::stream, 0));
    mimic.until_dropped();
    EXPECT_EQ(mimic.packets.size(), 1);
    // The very packet that it has sent before.
    first.link->send_greeting(
        first.link->cipher().value().seal(encode(first.join_message), Link::stream, 0));
    first.until_dropped();
}

/// The client's end, and the server's.
std::pair<Cipher, Cipher> connected_ciphers() {
    const Invite invite{{}, random_key(), host_keys().public_key};
    const ClientHandshake handshake(invite, {});
    const Admission admission =
        answer_handshake(handshake.greeting(), host_keys(), std::span(&invite.key, 1));
    return {handshake.finish(admission.reply), admission.cipher.value()};
}

TEST(Safety, AGuestGetsOnlyTheFilesThatTheRecipeNames) {
    WorldSource source = recipe_from("extends = 'flat'").source;
    source.assets["secret.3d"] = FileBytes(std::string("an earlier recipe's cave"));
    Party party(compile_recipe(source));
    EXPECT_THAT(party.join("ann")->world().recipe().source.assets,
                testing::ElementsAre(testing::Key("flat")));
}

TEST(Safety, TheHandshakeIsNoiseNkByteForByte) {
    // The expected bytes are from another implementation, dissononce 0.34, with the same keys.
    const auto keys = [](unsigned char byte) {
        Digest secret;
        secret.fill(byte);
        return KeyPair(secret);
    };
    const auto hex = [](const std::string& bytes) {
        return to_hex({data_of(bytes), bytes.size()});
    };
    NoiseHandshake client("prologue", keys(1).public_key, keys(2)),
        server("prologue", keys(1), keys(3));
    const std::string first = client.write("one").value();
    EXPECT_EQ(hex(first),
              "ce8d3ad1ccb633ec7b70c17814a5c76ecd029685050d344745ba05870e587d59b769ecbf62dced34f2fd"
              "fcac7470b73ac9f065");
    EXPECT_EQ(server.read(first), "one");
    const std::string second = server.write("two").value();
    EXPECT_EQ(hex(second),
              "5dfedd3b6bd47f6fa28ee15d969d5bb0ea53774d488bdaf9df1c6e0124b3ef220970dc1134240f5731c8"
              "977391aa9d60ae1f19");
    EXPECT_EQ(client.read(second), "two");
    EXPECT_EQ(hex(client.split().seal("three", 0, 0)),
              "391065b325f62398b0a554815909e1eda0bc541cc3");
    EXPECT_EQ(hex(server.split().seal("four", 0, 0)), "5b2a8b42d4e54443f8e7d9b2b3d989611aef2ded");
    EXPECT_EQ(to_hex(client.split().transcript()),
              "1a5b94a97a0d2b023adbd008a4a792129130f32211e013150dd8286343177b52");
}

TEST(Safety, OneWhoHoldsTheInviteCannotPoseAsTheHost) {
    EXPECT_THAT(
        verdict_on([](Link& link, std::string_view greeting, const Key& key) {
            EXPECT_FALSE(answer_handshake(greeting, KeyPair::fresh(), std::span(&key, 1)).cipher);
            // The true host's reply to a greeting of the impostor's own.
            const ClientHandshake own({{}, key, host_keys().public_key}, {});
            link.send_greeting(
                answer_handshake(own.greeting(), host_keys(), std::span(&key, 1)).reply);
        }),
        HasSubstr("is not the host who made this invite"));
}

TEST(Safety, ALoosePacketCountsOnceAndOnlyFromTheOtherEnd) {
    const auto [far, near] = connected_ciphers();
    Link link(nullptr);
    link.secure(near, 1);
    const auto packet = [](const Cipher& by, char count) {
        return std::string{count, 0, 0, 0} + by.seal("hi", Link::unreliable, count);
    };
    EXPECT_EQ(link.receive_unreliable(packet(far, 2)), "hi");
    for (const std::string& bad : {packet(far, 2), packet(far, 1), packet(near, 3),
                                   packet(connected_ciphers().first, 3), std::string()})
        EXPECT_FALSE(link.receive_unreliable(bad));
    EXPECT_EQ(link.receive_unreliable(packet(far, 3)), "hi");
}

TEST(Safety, TheHostKicksRenewsAndLetsLook) {
    Party party(stone_where("-y"), {.max_players = 2});
    const Invite old = party.server->invite();
    const ClientOptions rascal{.name = "rascal"};
    Client kicked(old, party.jobs, rascal),
        looker(party.server->invite(Server::Right::look), party.jobs, {.view = 32});
    EXPECT_THAT(failure_of([&] { (void)party.join("third"); }),
                HasSubstr("its limit is 2 players"));
    EXPECT_THAT(refusal([&] { fill(looker, {}, {}, "brick"); }), HasSubstr("for looking only"));
    EXPECT_THAT(refusal([&] {
                    Authority& server = looker.world().authority();
                    server.wait(server.collect({}, {}));
                }),
                HasSubstr("for looking only"));
    EXPECT_EQ(fill(looker, {}, {}, "brick", Answer::predicted), 0);
    EXPECT_EQ(material_at(looker, {}), "air");

    EXPECT_THAT(refusal([&] { party.server->kick("rascl"); }), HasSubstr("rascal"));
    party.server->kick("Rascal");
    EXPECT_THAT(failure_of([&] { fill(kicked, {}, {}, "brick"); }), HasSubstr("has removed you"));
    EXPECT_THAT(failure_of([&] { Client(old, party.jobs, rascal); }), HasSubstr("has removed you"));
    party.server->renew_invites();
    EXPECT_THAT(refusal([&] { Client(old, party.jobs, {}); }),
                HasSubstr("its key is wrong, or has been replaced"));
    EXPECT_EQ(fill(*party.join("new"), {}, {}, "brick"), 1);
    EXPECT_EQ(material_at(looker, {}), "brick");
}

TEST(Safety, AClientThatBreaksARuleIsDroppedAndSilentOnesKeepNobodyOut) {
    Party party(rock_where("-y"));
    std::list<Puppet> silent;
    for (std::size_t i = 0; i < ConnectionManager::max_strangers + 4; ++i)
        silent.emplace_back(party.server->invite());
    const auto ann = party.join("ann");
    const std::string chat = to_bytes(Request{1, false, Signal(Chat{"spam"})});
    for (const auto& [message, count] :
         {std::pair{std::string("\x09"), 1},
          {std::string(limits::request_bytes + 1, 'x'), 1},
          {chat, 500},
          {chat + "x", 1},
          {to_bytes(Watch{}), 20'000},
          {to_bytes(Join{}), 1},
          {to_bytes(Request{1, false, DoEdit{{Sphere{{}, std::nan("")}}}}), 1}}) {
        Puppet puppet(party.server->invite());
        puppet.join();
        // On a busy machine one burst may come slowly enough to be within the limits, so a flood
        // goes on.
        bool is_first = true;
        puppet.until([&, &text = message, burst = count] {
            if (std::exchange(is_first, false) || (burst > 1 && puppet.link->backlog() == 0)) {
                for (int i = 0; i < burst; ++i) puppet.link->send(text);
            }
            return !puppet.link->is_open();
        });
    }
    // These are refused by the server too, and not only by a client that plays fair.
    Puppet puppet(party.server->invite());
    puppet.join();
    const Material brick = ann->world().materials().require("brick", {});
    std::uint64_t id = 0;
    puppet.link->send(to_bytes(Holding{{{9, 9, 9}}}));
    puppet.link->send(to_bytes(Request{
        ++id, false,
        Sync{{world_box.min.along(0, world_limit + 64), world_box.max.along(0, -world_limit)}}}));
    for (const Edit& edit : {Edit{VoxelBox{}.grown(200), brick},
                             {VoxelBox{}, Material{999}},
                             {Sphere{{}, 3}, brick, Edit::Mode::smooth},
                             {VoxelBox{{9, 9, 9}, {9, 9, 9}}, brick}})
        puppet.link->send(to_bytes(Request{++id, false, DoEdit{edit}}));
    puppet.until([&] { return material_at(*ann, {9, 9, 9}) == "brick"; });
    EXPECT_EQ(party.test.world.chunks().edited().size(), 1);
    EXPECT_THAT(refusal([&] {
                    fill(*ann, {}, {300, 300, 300}, "brick");
                }),
                HasSubstr("a cube of 256 m always fits"));
    EXPECT_EQ(fill(*ann, {1, 1, 1}, {256, 256, 256}, "brick"), 256 * 256 * 256 - 1);
}

TEST(Safety, AVersionMismatchSaysWhichSideIsToUpdate) {
    for (const int step : {1, -1}) {
        const std::string verdict = verdict_on([&](Link& link, std::string_view, const Key&) {
            link.send_greeting(std::string("KRST") + static_cast<char>(protocol_version + step));
        });
        EXPECT_THAT(verdict,
                    HasSubstr(step > 0 ? "fix: update your Karst" : "fix: ask the host to update"));
    }
    EXPECT_EQ(answer_handshake("KRST\x7f and whatever that version says", host_keys(), {}).reply,
              std::string("KRST") + char{protocol_version});
    EXPECT_THAT(verdict_on_messages({Source{"", 0, generator_version + 1}}),
                HasSubstr("fix: update your Karst"));
}

TEST(Safety, AClientDistrustsItsServer) {
    const TempFolder folder;
    const std::string recipe = stone_where("-y"),
                      file = folder.write("private.png", "not for the host");
    EXPECT_THAT(
        verdict_on_messages({Source{recipe + "[materials.x]\ntexture = '" + file + "'", 0, 1}}),
        HasSubstr("is missing from the world"));
    EXPECT_THAT(verdict_on_messages({Source{recipe + "\"\\u001b[2J\" = 1", 0, 1}}),
                AllOf(HasSubstr("the host's recipe:"), Not(HasSubstr("\x1b"))));
    const Source good{recipe, 0, 1, {{folder / "planted", "bytes"}}};
    for (const ToClient& bad : {ToClient(ChunkPatch{{}, "junk"}),
                                ToClient(Change{{VoxelBox{}.grown(100)}}), ToClient(Welcome{})})
        EXPECT_THAT(verdict_on_messages({good, Welcome{}, bad}), HasSubstr("makes no sense"));
    EXPECT_THAT(verdict_on_messages({Welcome{}}), HasSubstr("makes no sense"));
    EXPECT_EQ(verdict_on_messages({Farewell{"a\x1b[2J\nb", "c"}}), "a [2J b\n  fix: c");
    EXPECT_EQ(folder.names().size(), 1);
}

TEST(Safety, MangledMessagesAreRefusedOrHarmless) {
    TestWorld test(recipe_from(rock_where("-y")));
    const MaterialTable& materials = test.world.materials();
    const Edit flatten{Sphere{{0.3, 1, 2}, 3}, {}, Edit::Mode::flatten, {0.1, -1, 0}};
    const std::vector<std::string> samples = {
        to_bytes(Request{7, true, DoEdit{flatten, 3}}),
        to_bytes(Request{7, true, DoEdit{{VoxelBox{}.grown(2), Material{1}}}}),
        to_bytes(Holding{{{1, 2, 3}}}),
        to_bytes(Arrived{1, "ann"}),
        to_bytes(Told{"bo", FlareThrow{}}),
        to_bytes(Source{"b", 1, 1, {{"c", "d"}}})};
    Random random(1);
    int refused = 0, made = 0;
    for (int i = 0; i < 6000; ++i) {
        std::string bytes = samples[i % samples.size()];
        for (int n = random.integer(1, 2); n > 0; --n)
            bytes[random.next() % bytes.size()] =
                static_cast<char>(random.next() >> (i % 4 < 2 ? 56 : 60));
        try {
            if (i % samples.size() >= 3) {
                (void)read_from_server(bytes);
            } else if (const ToServer message = read_from_client(bytes);
                       std::holds_alternative<Request>(message)) {
                const auto* task = std::get_if<DoEdit>(&std::get<Request>(message).task);
                if (task == nullptr || bounds_of(task->edit.region).volume() > 5000) continue;
                check_edit(task->edit, materials);
                made += test.world.apply(task->edit) > 0 ? 1 : 0;
            }
        } catch (const std::runtime_error&) {
            ++refused;
        }
    }
    EXPECT_TRUE(refused > 1000 && made > 50) << refused << " " << made;
    for (const ChunkPos pos : test.world.chunks().edited()) {
        const ChunkRef edited = test.world.chunk(pos),
                       untouched = test.world.chunks().untouched(pos);
        const std::string stored = encode_chunk(*edited, materials);
        EXPECT_TRUE(decode_chunk(stored, materials));
        EXPECT_TRUE(ChunkDiff::between(pos, *edited,
                                       apply_patch(make_patch(*untouched, *edited, materials),
                                                   *untouched, materials),
                                       materials)
                        .empty());
    }
}

TEST(Invite, IsReadAsPeoplePasteIt) {
    const Invite invite{{"cave.example", 1234}, random_key(), host_keys().public_key};
    std::string shouted = invite.text();
    for (char& c : shouted) c = static_cast<char>(std::toupper(c));
    for (const std::string& text : {invite.text(), " <" + invite.text() + ">\r\n",
                                    "\"" + invite.text() + "/\".", "\xef\xbb\xbf" + shouted}) {
        EXPECT_TRUE(Invite::looks_like_one(text));
        EXPECT_EQ(Invite::parse(text).text(), invite.text());
    }
    const std::string key = to_hex(invite.key) + to_hex(invite.host);
    for (const auto& [pasted, url] : std::vector<std::pair<std::string, std::string>>{
             {"(HTTPS://Cave.example/Our/Cave/index.html?from=chat#JOIN=",
              "https://cave.example/Our/Cave/"},
             {"http://10.0.0.2:24860#join=", "http://10.0.0.2:24860/"},
             {"https://a:443/b#join=", "https://a/b/"}})
        EXPECT_EQ(Invite::parse(pasted + key + ").").text(),
                  std::string(url).append("#join=").append(key));
    EXPECT_THAT(refusal([&] { (void)Invite::parse("karst://a/" + to_hex(invite.key)); }),
                HasSubstr("from an older Karst"));
    for (const std::string& text :
         {invite.text() + "0", "karst://a:99999/" + key, "karst://a b/" + key, "karst:///" + key,
          "karst://" + key, "https://a/b\r\nc#join=" + key, "https://a/" + key,
          "https://#join=" + key, std::string("karst://")})
        EXPECT_THAT(refusal([&] { (void)Invite::parse(text); }),
                    AllOf(HasSubstr("fix:"), Not(HasSubstr(key))))
            << text;
    EXPECT_FALSE(Invite::looks_like_one("karst.toml"));
    EXPECT_EQ(printable("\t a\x80\xc0\xaf\xed\xa0\x80 \u202eé€ ", 99), "a???  é€");
    EXPECT_EQ(printable("aé€", 5), "aé");
}

}  // namespace
}  // namespace karst
