#include "address.h"

#include <trimgate/error.h>

#include <arpa/inet.h>
#include <errno.h>
#include <netdb.h>
#include <string.h>
#include <unistd.h>

typedef struct addrinfo addrinfo;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(addrinfo, freeaddrinfo)

/* IPv4 networks are held as IPv4-mapped IPv6, which is how a dual-stack socket reports them. */
struct network {
	struct in6_addr address;
	guint64 bits;
};

static struct addrinfo *parse_listen(const char *text)
{
	static const struct addrinfo hints = { .ai_socktype = SOCK_STREAM };
	g_autofree char *uri = g_strconcat("tcp://", text, NULL);
	g_autofree char *host = NULL;
	struct addrinfo *found = NULL;
	int port = 0;

	if (!g_uri_split_network(uri, G_URI_FLAGS_NONE, NULL, &host, &port, NULL) || port <= 0 ||
	    strchr(text, '/') != NULL)
		return NULL;
	return getaddrinfo(host, strrchr(text, ':') + 1, &hints, &found) == 0 ? found : NULL;
}

bool address_check_listen(const char *text, GError **error)
{
	g_autoptr(addrinfo) address = parse_listen(text);

	return address != NULL || tg_fail(error, TG_ERROR_CONFIG,
					  "must be an address and port such as 127.0.0.1:8984");
}

static int open_socket(const struct addrinfo *address, int shared)
{
	static const int on = 1;
	int fd = socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);

	if (fd < 0)
		return -1;
	setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on));
	setsockopt(fd, SOL_SOCKET, SO_REUSEPORT, &shared, sizeof(shared));
	if (bind(fd, address->ai_addr, address->ai_addrlen) == 0 &&
	    (!shared || listen(fd, SOMAXCONN) == 0))
		return fd;
	close(fd);
	return -1;
}

bool address_listen(const char *text, int *fds_out, size_t count, GError **error)
{
	g_autoptr(addrinfo) address = parse_listen(text);
	/* Shared sockets alone would let a second copy of this program take half the requests. */
	int probe = address != NULL ? open_socket(address, false) : -1;
	size_t opened = 0;

	if (probe >= 0) {
		close(probe);
		while (opened < count && (fds_out[opened] = open_socket(address, true)) >= 0)
			opened++;
	}
	if (opened == count)
		return true;
	tg_fail(error, TG_ERROR_FAILED, "cannot listen on %s: %s", text, g_strerror(errno));
	while (opened > 0)
		close(fds_out[--opened]);
	return false;
}

static bool parse_network(const char *text, struct network *network_out)
{
	g_auto(GStrv) parts = g_strsplit(text, "/", 2);
	bool is_ipv4 = strchr(text, ':') == NULL;
	g_autofree char *address = g_strconcat(is_ipv4 ? "::ffff:" : "", parts[0], NULL);
	guint64 width = is_ipv4 ? 32 : 128, bits = width;

	if (inet_pton(AF_INET6, address, &network_out->address) != 1 ||
	    (parts[1] != NULL && !g_ascii_string_to_unsigned(parts[1], 10, 0, width, &bits, NULL)))
		return false;
	network_out->bits = 128 - width + bits;
	return true;
}

bool address_check_network(const char *text, GError **error)
{
	struct network network;

	return parse_network(text, &network) ||
	       tg_fail(error, TG_ERROR_CONFIG, "must list networks such as 10.1.0.0/16, not %s",
		       text);
}

bool address_is_in_network(const struct sockaddr *address, const char *network)
{
	struct in6_addr caller = { .s6_addr = { [10] = 0xff, [11] = 0xff } };
	struct network parsed;

	if (address->sa_family == AF_INET)
		caller.s6_addr32[3] = ((const struct sockaddr_in *)address)->sin_addr.s_addr;
	else
		caller = ((const struct sockaddr_in6 *)address)->sin6_addr;
	if (!parse_network(network, &parsed))
		return false;
	for (size_t bit = 0; bit < parsed.bits; bit++)
		if ((caller.s6_addr[bit / 8] ^ parsed.address.s6_addr[bit / 8]) & (0x80 >> bit % 8))
			return false;
	return true;
}

static bool address_is_loopback(const struct sockaddr *address)
{
	return address_is_in_network(address, "127.0.0.0/8") ||
	       address_is_in_network(address, "::1");
}

bool address_listen_is_loopback(const char *text)
{
	g_autoptr(addrinfo) address = parse_listen(text);

	return address != NULL && address_is_loopback(address->ai_addr);
}

bool address_host_is_loopback(const char *host)
{
	static const struct addrinfo hints = { .ai_flags = AI_NUMERICHOST };
	g_autoptr(addrinfo) address = NULL;

	return g_str_equal(host, "localhost") || (getaddrinfo(host, NULL, &hints, &address) == 0 &&
						  address_is_loopback(address->ai_addr));
}

char *address_text(const struct sockaddr *address)
{
	char text[NI_MAXHOST] = "";
	socklen_t size = address->sa_family == AF_INET ? sizeof(struct sockaddr_in)
						       : sizeof(struct sockaddr_in6);

	getnameinfo(address, size, text, sizeof(text), NULL, 0, NI_NUMERICHOST);
	return g_strdup(text);
}
