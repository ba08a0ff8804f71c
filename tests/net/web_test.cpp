// The page's server, and players over WebSocket.
#include "net/party.hpp"
#include "net/sockets/websocket_loop.hpp"
#include "world/queries.hpp"

namespace karst {
namespace {

class Web : public testing::Test {
protected:
    Web() {
        std::filesystem::create_directories(folder / "site/assets");
        folder.write("site/index.html", "the page");
        folder.write("site/.hidden", "a secret");
        folder.write("outside", "a secret");
        Random random(1);
        while (engine.size() < 1'000'000) engine += std::to_string(random.next());
        folder.write("site/assets/engine.js", engine);
    }
    Party& serve(std::optional<Certificate> certificate = {}) {
        return party.emplace(
            rock_where("-y"),
            ServerOptions{.web = WebOptions{folder / "site", std::move(certificate)}});
    }
    [[nodiscard]] Invite link() const { return party.value().server.value().link().value(); }
    [[nodiscard]] std::string answer_to(const std::string& request) const {
        TcpClient client(link().address.port);
        client.send(request);
        EXPECT_TRUE(eventually([&] { return client.is_closed(); }));
        return client.received;
    }
    [[nodiscard]] std::string get(const std::string& path, const std::string& headers = "") const {
        return answer_to("GET " + path + " HTTP/1.1\r\nHost: a\r\nConnection: close\r\n" + headers +
                         "\r\n");
    }

    TempFolder folder;
    std::string engine;
    std::optional<Party> party;
    const std::string upgrade =
        "GET /socket HTTP/1.1\r\nHost: a\r\nConnection: Upgrade\r\nUpgrade: "
        "websocket\r\nSec-WebSocket-Version: 13\r\n"
        "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n";
};

TEST_F(Web, PlayersOverBothCarriersShareOneWorldWithTlsOrWithout) {
    for (const bool has_tls : {false, true}) {
        serve(has_tls ? std::optional(own_certificate(folder / "", "127.0.0.1")) : std::nullopt);
        EXPECT_THAT(link().text(),
                    testing::StartsWith(has_tls ? "https://127.0.0.1:" : "http://127.0.0.1:"));
        const auto ann = party->join("ann");
        Random random(1);
        for (int i = 0; i < 240; ++i)
            ann->world().apply(
                {Sphere{{random.real(-60, 60), random.real(-55, 0), random.real(-60, 60)},
                        random.real(3, 9)},
                 Material::air});
        Client bo(Invite::parse(link().text()), party->jobs, {.name = "bo"});
        EXPECT_EQ(fill(bo, {0, 20, 0}, {1, 20, 0}, "brick"), 2);
        const VoxelBox box = VoxelBox{}.grown(70);
        for (Client* client : {ann.get(), &bo}) client->world().catch_up(box);
        EXPECT_GT(bo.bytes_received(), SendWindow::max_bytes);
        EXPECT_EQ(hash_voxels(bo.world(), box), hash_voxels(ann->world(), box));
        EXPECT_EQ(bo.friends().at(0).name, "ann");
        party->server->kick("bo");
        EXPECT_THAT(failure_of([&] { fill(bo, {}, {}, "brick"); }), HasSubstr("has removed you"));
    }
}

TEST_F(Web, AConnectionThatDiesInSilenceIsMadeAgainAndItsEditsCountOnce) {
    serve();
    TcpRelay relay(link());
    Client phone(relay.invite(), party->jobs, {.name = "phone", .view = 32});
    relay.deafen();
    // The server makes these, but its answers are lost.
    for (const int x : {0, 1}) fill(phone, {x, 9, 0}, {x, 9, 0}, "brick", Answer::predicted);
    const auto ann = party->join("ann");
    ASSERT_TRUE(eventually([&] { return material_at(*ann, {1, 9, 0}) == "brick"; }));
    fill(*ann, {1, 9, 0}, {1, 9, 0}, "air");
    EXPECT_EQ(phone.unconfirmed_edits(), 2);
    ASSERT_TRUE(eventually([&] { return (void)phone.update(1), phone.unanswered() == 0; }));
    EXPECT_EQ(phone.name(), "phone");
    EXPECT_EQ(material_at(phone, {0, 9, 0}) + material_at(phone, {1, 9, 0}), "brickair");
}

TEST_F(Web, ItServesItsOwnFilesAndNoOthers) {
    std::error_code unsupported;
    std::filesystem::create_symlink(folder / "outside", folder / "site/link", unsupported);
    serve();
    EXPECT_THAT(get("/?world=flat"),
                AllOf(HasSubstr(" 200 "), HasSubstr("text/html"), HasSubstr("require-corp"),
                      testing::EndsWith("\r\n\r\nthe page")));
    EXPECT_TRUE(get("/assets/engine.js").ends_with("\r\n\r\n" + engine));
    EXPECT_THAT(answer_to("HEAD / HTTP/1.0\r\n\r\n"),
                AllOf(HasSubstr("content-length: 8"), testing::EndsWith("\r\n\r\n")));
    EXPECT_THAT(get("/nothing"), HasSubstr(" 404 "));
    for (const std::string& path :
         std::vector<std::string>{"/../outside", "/%2e%2e/outside", "/assets/..%2f..%2foutside",
                                  "/.hidden", "/link", "/assets", folder / "outside", "/<b>"})
        EXPECT_THAT(get(path), testing::Not(testing::AnyOf(HasSubstr("a secret"),
                                                           HasSubstr(" 200 "), HasSubstr("<b>"))))
            << path;
    EXPECT_THAT(answer_to("POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 99999999\r\n\r\n"),
                testing::Not(HasSubstr(" 200 ")));
    EXPECT_THAT(get("/", "Cookie: " + std::string(WebSocketLoop::header_bytes / 2, 'a') + "\r\n"),
                HasSubstr(" 200 "));
    EXPECT_THAT(get("/", "Cookie: " + std::string(WebSocketLoop::header_bytes, 'a') + "\r\n"),
                testing::Not(HasSubstr(" 200 ")));
}

TEST_F(Web, SlowSendersAndCrowdsOfConnectionsKeepNobodyOut) {
    serve();
    std::list<TcpClient> idle;
    for (std::size_t i = 0; i < 3 * SiteServer::max_visitors; ++i) {
        idle.emplace_back(link().address.port);
        if (i % 2 == 0) idle.back().send("GET / HTTP/1.1\r\nX: ");
    }
    EXPECT_THAT(get("/"), HasSubstr("the page"));
    Client ann(link(), party->jobs, {});
    EXPECT_TRUE(idle.front().is_closed());
    TcpClient trickler(link().address.port), mute(link().address.port);
    trickler.send("GET / HTTP/1.1\r\nX: ");
    mute.send(upgrade);
    for (int i = 0; i < 4 * WebSocketLoop::header_seconds && !trickler.is_closed(); ++i) {
        trickler.send("a");
        std::this_thread::sleep_for(std::chrono::milliseconds(500));
    }
    EXPECT_TRUE(trickler.is_closed());
    EXPECT_TRUE(eventually([&] { return mute.is_closed() && idle.back().is_closed(); }));
    EXPECT_THAT(mute.received, HasSubstr(" 101 "));
    EXPECT_EQ(fill(ann, {0, 9, 0}, {0, 9, 0}, "brick"), 1);
}

TEST_F(Web, BadFramesEndTheirConnectionAndMangledRequestsHarmNobody) {
    serve();
    Client ann(link(), party->jobs, {});
    // Each has a mask of zeros. They are text, empty, of no channel, and far too long.
    const std::string mask(4, '\0');
    for (const std::string& frame :
         {"\x81\x81" + mask + "a", "\x82\x80" + mask, "\x82\x81" + mask + "\x07",
          "\x82\xfe\xff\xff" + mask + std::string(40'000, '\0')}) {
        TcpClient client(link().address.port);
        client.send(upgrade);
        ASSERT_TRUE(eventually([&] {
            return !client.is_closed() && client.received.find("\r\n\r\n") != std::string::npos;
        }));
        const Stopwatch waited;
        client.send(frame);
        EXPECT_TRUE(eventually([&] { return client.is_closed(); }));
        EXPECT_LT(waited.seconds(), silence_seconds - 1) << "it was only timed out";
    }
    Random random(1);
    for (int i = 0; i < 400; ++i) {
        std::string bytes =
            i % 2 == 0 ? upgrade + "\x82\x82" + std::string(8, '\0')
                       : "GET /assets/engine.js HTTP/1.1\r\nHost: a\r\n\r\nGET / HTTP/1.1\r\n\r\n";
        for (int n = random.integer(1, 3); n > 0; --n)
            bytes[random.next() % bytes.size()] = static_cast<char>(random.next());
        TcpClient(link().address.port).send(bytes);
    }
    EXPECT_THAT(get("/"), HasSubstr("the page"));
    EXPECT_EQ(fill(ann, {0, 9, 0}, {0, 9, 0}, "brick"), 1);
}

TEST_F(Web, ACertificateIsKeptAndAWrongOneIsRefused) {
    const Certificate own = own_certificate(folder / "", "cave.example"),
                      other = own_certificate(folder / "", "10.0.0.2");
    const std::string fingerprint = fingerprint_of(own);
    EXPECT_EQ(fingerprint_of(own_certificate(folder / "", "Cave.example")), fingerprint);
    EXPECT_NE(fingerprint_of(other), fingerprint);
    using std::filesystem::perms;
    EXPECT_TRUE(on_windows || std::filesystem::status(own.key).permissions() ==
                                  (perms::owner_read | perms::owner_write));
    EXPECT_THAT(refusal([&] {
                    serve(Certificate{own.chain, other.key});
                }),
                HasSubstr("is not the key of"));
    EXPECT_THAT(refusal([&] {
                    serve(Certificate{folder / "outside", own.key});
                }),
                HasSubstr("holds no certificate"));
    EXPECT_THAT(refusal([&] {
                    serve(Certificate{own.chain, folder / "outside"});
                }),
                HasSubstr("holds no private key"));
}

}  // namespace
}  // namespace karst
