package enrich

import (
	"slices"
	"strings"

	"github.com/leadline/leadline/lead"
)

// Domain returns a lead's company key: the domain of their address or, for a
// personal address, of their website. It is empty when neither is a company's.
func (p *Pipeline) Domain(l lead.Lead) string {
	if domain := lead.Domain(l.Email[strings.LastIndexByte(l.Email, '@')+1:]); !p.personal(domain) {
		return domain
	}
	if domain := lead.Domain(l.Website); !p.personal(domain) && !sharedSites[domain] {
		return domain
	}
	return ""
}

func (p *Pipeline) personal(domain string) bool {
	brand, _, _ := strings.Cut(domain, ".")
	return freeMail[domain] || freeMailBrands[brand] || slices.Contains(p.FreeMail, domain)
}

// freeMailBrands give out personal addresses under many country endings.
var freeMailBrands = set("gmail googlemail yahoo ymail hotmail outlook gmx yandex aol protonmail yopmail guerrillamail")

var freeMail = set(`
	live.com live.co.uk live.de live.fr live.nl live.it live.ca live.com.au live.com.mx live.com.ar live.com.pt live.se live.be live.cl
	msn.com icloud.com me.com mac.com rocketmail.com aim.com proton.me pm.me mail.com email.com usa.com zohomail.com fastmail.com
	fastmail.fm hey.com tutanota.com tutanota.de tuta.io tuta.com hushmail.com mailbox.org posteo.de posteo.net duck.com mozmail.com
	appleid.com simplelogin.com comcast.net verizon.net att.net sbcglobal.net bellsouth.net cox.net charter.net earthlink.net
	optonline.net shaw.ca sympatico.ca btinternet.com virginmedia.com ntlworld.com talktalk.net bigpond.com optusnet.com.au xtra.co.nz
	web.de t-online.de freenet.de arcor.de mail.de bluewin.ch aon.at orange.fr wanadoo.fr free.fr laposte.net sfr.fr neuf.fr bbox.fr
	skynet.be telenet.be ziggo.nl kpnmail.nl libero.it virgilio.it alice.it tiscali.it telefonica.net terra.es ono.com prodigy.net.mx
	sapo.pt uol.com.br bol.com.br terra.com.br ig.com.br globo.com wp.pl o2.pl onet.pl interia.pl seznam.cz mail.ru bk.ru list.ru
	inbox.ru rambler.ru ya.ru ukr.net qq.com 163.com 126.com sina.com foxmail.com naver.com daum.net hanmail.net rediffmail.com

	mailinator.com sharklasers.com 10minutemail.com temp-mail.org tempmail.com trashmail.com trashmail.de throwawaymail.com getnada.com
	maildrop.cc dispostable.com mailnesia.com fakeinbox.com mintemail.com mohmal.com emailondeck.com spamgourmet.com wegwerfmail.de`)

// sharedSites host people's profiles and pages, so they say nothing of an employer.
var sharedSites = set(`
	linkedin.com lnkd.in facebook.com fb.com fb.me instagram.com x.com twitter.com threads.net threads.com bsky.app tiktok.com youtube.com
	youtu.be xing.com github.com gitlab.com medium.com substack.com linktr.ee about.me behance.net dribbble.com google.com goo.gl bit.ly
	calendly.com wordpress.com tumblr.com pinterest.com reddit.com t.me wa.me upwork.com fiverr.com etsy.com crunchbase.com
	wellfound.com notion.so yelp.com`)

func set(words string) map[string]bool {
	s := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		s[word] = true
	}
	return s
}
